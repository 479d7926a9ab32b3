# Text, streams, files and clocks.

#- ARGS ENV EOFError Format IO IOBuffer IOContext IOStream MIME PROGRAM_FILE Regex RegexMatch
#- SubString SubstitutionString Symbol SystemError TestSetException abspath basename bytesavailable
#- cd chomp chopprefix chopsuffix close countlines cp devnull dirname display displaysize eachline
#- ascii bytes2hex eachrsplit hex2bytes
#- eachmatch eachsplit eof escape_string exit expanduser filesize flush format homedir isabspath
#- iscntrl isdir isfile isinteractive isnumeric isopen ispath isprint ispunct isreadable isvalid
#- iswritable isxdigit joinpath lowercasefirst lstrip match mkdir mkpath mktemp mktempdir mv
#- normpath open peek position printstyled pwd read read! readchomp readdir readdlm readline
#- readlines readuntil realpath rm rsplit rstrip seek seekend seekstart showerror skip sleep split
#- splitdir splitext splitpath sprint stderr stdin stdout take! tempdir tempname textwidth thisind
#- time time_ns titlecase touch tryparse uppercasefirst write writedlm
