-- tags: linux std

def main : IO Unit :=
  IO.println [System.Platform.isWindows, System.Platform.isOSX, System.Platform.isEmscripten]
