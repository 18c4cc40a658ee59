"""What the redactor decides about each token: which literals stay, and which bare words must go."""
