"""Who may do what; one transaction a command; deadlines."""
