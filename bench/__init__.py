"""What consult adds to the time and memory of asking a panel. Run it with scripts/bench."""
