"""/away, /waiting and /orders: playing without holding the others up."""
