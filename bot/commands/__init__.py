"""Slash commands, buttons and forms: parse, call the referee, answer."""
