"""/away, /waiting, /gm skip and a fight's deadlines: playing without holding the others up."""
