# This file with a BOM, CRLF, tabs and no final newline, and an accent in its comments and name.
# RUN: (printf '\xef\xbb\xbf' && sed 's/ /\t/g; s/$/\r/' %s | head -c -2) > café.mg
# RUN: mgcc --jit café.mg '[1, 2]'
# OUT: [2, 4]
def double(x: tensor[?]) = {
  x + x
}
