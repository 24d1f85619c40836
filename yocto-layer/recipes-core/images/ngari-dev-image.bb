SUMMARY = "The ngari box, for development"
DESCRIPTION = "The production system, with a root shell on the serial console and the hardware tests."

require ngari-dev-image.inc
