---
HeapProfileRecords:
  - GUID: 0xdeadbeef12345678
    AllocSites:
      - Callstack:
          - { Function: 0x100, LineOffset: 11, Column: 10, IsInlineFrame: false }
        MemInfoBlock:
          AllocCount: 111
          TotalSize: 222
    CallSites: []
DataAccessProfiles:
  SampledRecords:
    - Symbol: table
      AccessCount: 100
      Locations:
        - { FileName: table.h, Line: 12 }
    - Hash: 1234
      AccessCount: 200
  KnownColdSymbols: [ unused ]
  KnownColdStrHashes: [ 999 ]
...
