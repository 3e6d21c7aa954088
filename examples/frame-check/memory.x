/* A small part of QEMU's mps2-an386. The link fails if the firmware needs more. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 64000
  RAM : ORIGIN = 0x20000000, LENGTH = 16000
}
