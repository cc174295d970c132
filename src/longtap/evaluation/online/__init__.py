"""Runs tasks live, and checks what each run left behind."""
