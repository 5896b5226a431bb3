"""What scripts/try runs: a local model for someone who has no key and no model server."""
