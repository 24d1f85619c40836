# What the development images add.
require ngari-image.inc

REQUIRED_DISTRO_FEATURES = "ngari-development"

# nooelint: oelint.var.badimagefeature.empty-root-password,oelint.var.badimagefeature.serial-autologin-root The root shell is the point.
IMAGE_FEATURES += "empty-root-password serial-autologin-root"
IMAGE_INSTALL += "ngari-hw-tests"
