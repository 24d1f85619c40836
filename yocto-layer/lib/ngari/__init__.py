"""What the layer's recipes compute. Nothing here imports BitBake."""

BBIMPORTS = ["capsule", "checkout", "keys"]
