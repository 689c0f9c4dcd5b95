version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - intrange
    - misspell
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    errcheck:
      exclude-functions:
        # Write errors stick to the buffered writer and surface on Flush.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - (*bufio.Writer).Write
        - (*bufio.Writer).WriteByte
        - (*bufio.Writer).WriteString
  exclusions:
    rules:
      # A file that was only read has nothing to lose on closing.
      - linters: [errcheck]
        source: 'defer .*\.Close\(\)'
formatters:
  enable:
    - gofmt
