" Indents, edits and indexes the first g:lines lines of the C file that is Vim's
" argument, and prints the result. The file itself is never loaded or written.
set encoding=utf-8 shiftwidth=4 textwidth=60 cindent
enew
call setline(1, readfile(argv(0), '', g:lines))

function Index(lines)
  let counts = {}
  for line in a:lines
    for word in split(line, '\W\+')
      let counts[word] = get(counts, word, 0) + 1
    endfor
  endfor
  return map(sort(items(counts)), {_, item -> printf('%-40s%d', item[0], item[1])})
endfunction

silent %substitute/\(\l\)\(\u\)/\1_\l\2/ge
silent %substitute/\<\d\+\>/\=printf('%#x', submatch(0))/ge
silent global/^#\s*define/normal! wgUiwA // macro
silent global/^\s*\(\/\/\|\*\).\{50}/normal! gqq
silent normal! gg=G
call append('$', Index(getline(1, '$')))
%print
quitall!
