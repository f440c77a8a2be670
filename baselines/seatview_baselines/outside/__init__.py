"""Agents that answer from outside: language models, and programs in other processes."""
