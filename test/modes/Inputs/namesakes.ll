; As after ThinLTO has imported two files' static functions.
define internal void @work.__uniq.1() #0 !dbg !3 {
  ret void, !dbg !DILocation(line: 2, scope: !3)
}
define internal void @work.__uniq.2() #0 !dbg !4 {
  ret void, !dbg !DILocation(line: 2, scope: !4)
}

attributes #0 = { "use-sample-profile" "sample-profile-suffix-elision-policy"="selected" }

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2)
!2 = !DIFile(filename: "a.c", directory: "/")
!3 = distinct !DISubprogram(name: "work", line: 1, file: !2, spFlags: DISPFlagDefinition, unit: !1)
!4 = distinct !DISubprogram(name: "work", line: 1, file: !2, spFlags: DISPFlagDefinition, unit: !1)
