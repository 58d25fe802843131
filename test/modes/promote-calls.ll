; How indirect-call promotion finds a target by the hash of its profile name.
; RUN: %{opt} -passes=xpgo-promote-calls,verify -pass-remarks-missed=xpgo -S %s 2>%t | FileCheck %s
; RUN: FileCheck --check-prefix=MISSED %s < %t

source_filename = "../repro.c"

define void @func1() { ret void }
define void @func1.llvm.7() { ret void }
define void @func2.llvm.10895391520410541823() { ret void }
define void @func3.__uniq.258901567653530696343884446915951489119() { ret void }
define void @func4.__uniq.140291095734751150107370763113257199296.llvm.10650195578168450516() { ret void }
define internal void @func() { ret void }
define internal void @renamed.llvm.1() !PGOFuncName !{!"../old.c:renamed"} { ret void }
define void @part.cold.1() { ret void }
define void @twin.llvm.1() { ret void }
define void @twin.llvm.2() { ret void }
define i32 @other_type(i32 %x) { ret i32 %x }
declare void @dropped()

; CHECK-LABEL: @promoted(
; CHECK: icmp eq ptr %p, @func1{{$}}
; CHECK: icmp eq ptr %p, @func2.llvm.10895391520410541823
; CHECK: icmp eq ptr %p, @func3.__uniq.258901567653530696343884446915951489119
; CHECK: icmp eq ptr %p, @func4.__uniq.140291095734751150107370763113257199296.llvm.
; CHECK: icmp eq ptr %p, @func{{$}}
; CHECK: icmp eq ptr %p, @func{{$}}
; CHECK: icmp eq ptr %p, @renamed.llvm.1
; CHECK: icmp eq ptr %p, @part.cold.1
define void @promoted(ptr %p) {
  call void %p(), !prof !{!"VP", i32 0, i64 900, i64 15901201718346545210, i64 900}
  call void %p(), !prof !{!"VP", i32 0, i64 900, i64 14069196320850861797, i64 900}
  call void %p(), !prof !{!"VP", i32 0, i64 900, i64 8271224222042874235, i64 900}
  call void %p(), !prof !{!"VP", i32 0, i64 900, i64 1491826207425861106, i64 900}
  ; "../repro.c:func"
  call void %p(), !prof !{!"VP", i32 0, i64 900, i64 11069485996275299743, i64 900}
  ; "../repro.c;func"
  call void %p(), !prof !{!"VP", i32 0, i64 900, i64 17185151756561789973, i64 900}
  ; "../old.c:renamed"
  call void %p(), !prof !{!"VP", i32 0, i64 900, i64 13538770302435938601, i64 900}
  ; "part"
  call void %p(), !prof !{!"VP", i32 0, i64 900, i64 3744463923176851956, i64 900}
  ret void
}

; CHECK-LABEL: @left_alone(
; CHECK-NOT: icmp
; MISSED-COUNT-4: it is not declared in this file
; MISSED-NEXT: other_type: its signature differs from the call's
; MISSED-NEXT: dropped: it may not be in this program
define void @left_alone(ptr %p) {
  ; ""
  call void %p(), !prof !{!"VP", i32 0, i64 900, i64 338333539836370388, i64 900}
  ; "func3"
  call void %p(), !prof !{!"VP", i32 0, i64 900, i64 11517462787082255043, i64 900}
  ; "func4.__uniq.1"
  call void %p(), !prof !{!"VP", i32 0, i64 900, i64 10463296969521844937, i64 900}
  ; "twin"
  call void %p(), !prof !{!"VP", i32 0, i64 900, i64 3580026533518616312, i64 900}
  ; "other_type"
  call void %p(), !prof !{!"VP", i32 0, i64 900, i64 10795167281478689785, i64 900}
  ; "dropped"
  call void %p(), !prof !{!"VP", i32 0, i64 900, i64 10477873635365802817, i64 900}
  ret void
}
