"""From runs and recordings to training samples. Nothing here needs PyTorch."""
