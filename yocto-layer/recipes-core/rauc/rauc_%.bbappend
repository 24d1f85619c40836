# ngari brings its own configuration, and rauc-mark-good would confirm any boot, healthy or not.
RRECOMMENDS:${PN}:remove = "${PN}-mark-good virtual-rauc-conf"
