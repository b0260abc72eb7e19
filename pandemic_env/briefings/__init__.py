"""A view in words, and answers in words, for people and for language models."""
