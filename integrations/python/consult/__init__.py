"""Ask a panel of models for a second opinion."""
