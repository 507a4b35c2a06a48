"""What one command says in the channel."""
