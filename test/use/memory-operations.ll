; RUN: %{opt} -passes='xpgo-specialize-memops,verify' -S %s | FileCheck %s

declare i32 @memcmp(ptr, ptr, i64)

; CHECK-LABEL: @compare
; CHECK:       switch i64 %size, label %memop.general [
; CHECK-NEXT:    i64 4, label %memop.4
; CHECK-NEXT:    i64 16, label %memop.16
; CHECK-NEXT:  ], !prof [[WEIGHTS:![0-9]+]]
; CHECK:       call i32 @memcmp(ptr %left, ptr %right, i64 4){{$}}
; CHECK:       call i32 @memcmp(ptr %left, ptr %right, i64 %size), !prof [[REST:![0-9]+]]
; CHECK:       [[RESULT:%[0-9]+]] = phi i32
; CHECK-NEXT:  ret i32 [[RESULT]]
define i32 @compare(ptr %left, ptr %right, i64 %size) !prof !0 {
  %order = call i32 @memcmp(ptr %left, ptr %right, i64 %size), !prof !2
  ret i32 %order
}

; CHECK-NOT: switch
define void @all_zero(ptr %to, i64 %size) !prof !1 {
  call void @llvm.memset.p0.i64(ptr %to, i8 0, i64 %size, i1 false), !prof !3
  ret void
}

define void @zero_in_hot_block(ptr %to, i64 %size) !prof !0 {
  call void @llvm.memset.p0.i64(ptr %to, i8 0, i64 %size, i1 false), !prof !3
  ret void
}

; An inlined copy has its callee's counts, but never runs.
define void @cold_copy(ptr %to, i64 %size) !prof !1 {
  call void @llvm.memset.p0.i64(ptr %to, i8 0, i64 %size, i1 false), !prof !2
  ret void
}

; 17 stands for every size from 17 to 31.
define void @range(ptr %to, i64 %size) !prof !0 {
  call void @llvm.memset.p0.i64(ptr %to, i8 0, i64 %size, i1 false), !prof !4
  ret void
}

; CHECK: [[WEIGHTS]] = !{!"branch_weights", i32 1000, i32 6000, i32 3000}
; CHECK: [[REST]] = !{!"VP", i32 1, i64 1000, i64 33, i64 1000}
!0 = !{!"function_entry_count", i64 10000}
!1 = !{!"function_entry_count", i64 0}
!2 = !{!"VP", i32 1, i64 10000, i64 4, i64 6000, i64 16, i64 3000, i64 33, i64 1000}
!3 = !{!"VP", i32 1, i64 0, i64 4, i64 0, i64 8, i64 0}
!4 = !{!"VP", i32 1, i64 10000, i64 17, i64 10000}
