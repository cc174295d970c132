"""What is kept across runs: learned steps and programs, general rules, and experiences."""
