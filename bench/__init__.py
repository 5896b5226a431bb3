"""What consult costs in time and memory, beside its peers. Run it with scripts/bench."""
