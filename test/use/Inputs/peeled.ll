@Flag = global i32 0

define void @spin() !prof !0 {
entry:
  br label %loop
loop:
  %seen = load volatile i32, ptr @Flag
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %done, !prof !1, !llvm.loop !2
done:
  ret void
}

!0 = !{!"function_entry_count", i64 1}
!1 = !{!"branch_weights", i32 4294967295, i32 1}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.peeled.count", i32 1}
