package main

import "io"

// console is the terminal of one run of the program.
type console struct {
	in       io.Reader
	out, err io.Writer
}
