// Chaintag tags parts of speech and named entities, and trains and scores
// sequence labellers. Run "chaintag help" for its commands.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/textio"
)

// app is what all commands share.
type app struct {
	threads  int
	encoding string
	out      *bufio.Writer // standard output; a write error surfaces when main flushes it
}

func main() { os.Exit(run()) }

func run() int {
	ignoreSIGPIPE()
	a := &app{out: bufio.NewWriterSize(harmless(os.Stdout), 1<<16)}
	root, started := a.rootCommand()
	cmd, err := root.ExecuteC()
	if flushErr := a.out.Flush(); err == nil {
		err = flushErr
	}
	if err == nil || isClosedPipe(err) {
		return 0
	}
	notef("chaintag: %v", err)
	if _, wrongCall := errors.AsType[usageError](err); wrongCall || !*started {
		fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return 2
	}
	return 1
}

// harmless shows control characters as escapes if f is a terminal, where they
// could rewrite the screen. Pipes and files get the text as it is.
func harmless(f *os.File) io.Writer {
	if isTerminal(f) {
		return textio.Terminal(f)
	}
	return f
}

// rootCommand builds the command tree. The flag it returns is set once the
// call has been accepted, so any earlier error is a wrong call.
func (a *app) rootCommand() (root *cobra.Command, started *bool) {
	started = new(bool)
	root = &cobra.Command{
		Use:   "chaintag",
		Short: "Tag parts of speech and named entities, redact text, and train and score sequence labellers",
		Example: `  echo "Susan Miller flew to Chicago." | chaintag tag
  chaintag tag --to redacted tickets.csv
  chaintag train -o ner.model train.conll
  chaintag eval -m ner.model test.conll`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
				return err
			}
			if a.threads < 0 || a.threads > maxThreads {
				return usagef("--threads is %d; give 1 to %d, or 0 for all cores", a.threads, maxThreads)
			}
			runtime.GOMAXPROCS(a.threads)
			*started = true
			return nil
		},
	}
	root.PersistentFlags().IntVar(&a.threads, "threads", 0, "use `N` threads (default: all cores)")
	root.PersistentFlags().StringVar(&a.encoding, "encoding", "", "read text in the encoding `NAME`, such as latin1 (default: UTF-8, or UTF-16 by its mark)")
	cobra.EnableCommandSorting = false
	addSection(root, "Tag and redact text", tagCommand(a), restoreCommand(a), explainCommand(a), serveCommand(a), modelsCommand(a))
	addSection(root, "Make and score models",
		trainCommand(a), evalCommand(a), suggestCommand(a), inspectCommand(a), templatesCommand(a), wordsCommand(a), exportCommand(a))
	addSection(root, "Prepare corpora", checkCommand(a), convertCommand(a))
	addSection(root, "Other graphical models", mrfCommand(a), denoiseCommand(a), rbmCommand(a))
	listEverydayFlagsFirst(root)
	warnOfRepeats(root, "words")
	if runtime.GOOS == "windows" {
		expandWildcardsFor(root)
	}
	return root, started
}

const maxThreads = 1024

// collectOften keeps the peak of memory near what is live. That is cheap where
// the heap is mostly large arrays without pointers.
func collectOften() { setGCPercent(25) }

// collectOftenOnceWarm spares a short run the many collections of a small heap:
// the first waits until there are about 40 MB. The change that follows comes
// late if much is allocated at once, so this does not suit training.
func collectOftenOnceWarm() {
	setGCPercent(1000)
	runtime.SetFinalizer(new(*byte), func(**byte) { collectOften() }) // a cleanup would wait for the whole sweep
}

// keepMemoryBelow has the collector work harder near a limit, which may be 0 for
// none. The program's own pages take the last tenth.
func keepMemoryBelow(limit int64) {
	if limit > 0 && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(limit / 10 * 9)
	}
}

// setGCPercent leaves the choice to a user who has made it.
func setGCPercent(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}

// release is set by the linker in release archives.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); release == "" && ok {
		return info.Main.Version
	}
	return release
}

// A usageError is a wrong call, which exits with status 2.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// notef tells the user something on standard error. Errors among the arguments name flags.
func notef(format string, args ...any) {
	for i, arg := range args {
		if err, ok := arg.(error); ok {
			args[i] = advice.Reword(err, advice.Option.Flag)
		}
	}
	fmt.Fprintln(harmless(os.Stderr), fmt.Sprintf(format, args...))
}

func warn(warnings ...error) {
	for _, warning := range warnings {
		notef("warning: %v", warning)
	}
}
