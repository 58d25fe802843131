/* Code and the first values of data are in flash. */
MEMORY {
  FLASH (rx) : ORIGIN = 0, LENGTH = 256K
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 64K
}
ENTRY(reset)

SECTIONS {
  .text : { KEEP(*(.vectors)) *(.text .text.* .rodata .rodata.*) } > FLASH
  .ARM.exidx : { *(.ARM.exidx*) } > FLASH

  /* The runtime finds these two by their names, so each needs an output section of its own. */
  xpgo_records : { *(xpgo_records) } > FLASH
  xpgo_targets : { *(xpgo_targets) } > FLASH

  .data : { DataBegin = .; *(.data .data.*) DataEnd = .; } > RAM AT > FLASH
  DataInFlash = LOADADDR(.data);

  .bss : {
    BssBegin = .;
    *(.bss .bss.*)
    CountsBegin = .;
    *(xpgo_counters) *(xpgo_bitmaps) *(xpgo_values) *(xpgo_caches)
    BssEnd = .;
  } > RAM

  StackTop = ORIGIN(RAM) + LENGTH(RAM);
}
