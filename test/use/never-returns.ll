; A block that was reached, but none of whose successors was, keeps no weights.

; RUN: printf ':ir\nspin\n146835645050580305\n3\n0\n1\n0\n' > %t.proftext
; RUN: %{opt} -passes='xpgo-use<profile=%t.proftext>' -S %s 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=branch_weights
; CHECK: warning: {{.*}}: Profile in spin partially ignored
; CHECK: !"function_entry_count", i64 1}

declare void @work()

define void @spin(i1 %condition) {
entry:
  br i1 %condition, label %before, label %after
before:
  call void @work()
  br label %after
after:
  br label %forever
forever:
  br label %forever
}
