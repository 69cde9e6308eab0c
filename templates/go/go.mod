module protocols

go 1.25

require github.com/dlclark/regexp2 v1.11.5

require github.com/vmihailenco/msgpack/v5 v5.4.1

require github.com/vmihailenco/tagparser/v2 v2.0.0 // indirect
