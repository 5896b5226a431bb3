"""Packs a build of consult with its libraries, as a wheel or for npm. scripts/package runs it."""
