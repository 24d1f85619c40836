"""Checks of a real box, which no emulator can stand in for."""
