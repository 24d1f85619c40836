# The box makes its own partitions in the rest of the disk. Bit 0x800 would hand that to another.
do_compile:append() {
    sed -i -E 's/(<allocation_attribute> *0x)8([0-9a-fA-F]{2} *<)/\1\2/' ${B}/external-flash.xml
}
