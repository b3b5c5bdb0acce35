// Command chat2048 is the game 2048 as a chat bot for Discord and Telegram.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"chat2048/cmd/chat2048/internal/redact"
	"chat2048/store"
)

type commandLine struct {
	ConfigFile  string           `name:"config" placeholder:"FILE" help:"The settings file (default: config.yaml or config.yml, if there is one)."`
	ShowVersion kong.VersionFlag `name:"version" hidden:""`

	Start  startCmd  `cmd:"" default:"1" hidden:""`
	Serve  serveCmd  `cmd:"" help:"Serve the platforms that have a token, and never the local page."`
	Config configCmd `cmd:"" help:"Print the settings in force, with secrets masked."`
	Check  checkCmd  `cmd:"" help:"Verify the store and each token, and print the invite links."`
	Health healthCmd `cmd:"" help:"Ask the running bot, at ops.listen, whether it is ready."`

	Backup    backupCmd    `cmd:"" help:"Write a verified copy of the store, also while serving."`
	Restore   restoreCmd   `cmd:"" help:"Put a backup in place of the store. Stop the bot first."`
	Export    exportCmd    `cmd:"" help:"Print one player's data, or everyone's, as JSON."`
	Forget    forgetCmd    `cmd:"" help:"Delete a player's data."`
	Unrank    unrankCmd    `cmd:"" help:"Take a player off every leaderboard, or put them back."`
	CopyStore copyStoreCmd `cmd:"" help:"Copy everything between a store file and PostgreSQL."`

	Solve    solveCmd    `cmd:"" help:"Read a board per line, and answer each with the best move."`
	Selfplay selfplayCmd `cmd:"" help:"Let the solver play, and report how it did."`
	Train    trainCmd    `cmd:"" help:"Train the solver."`
	Version  versionCmd  `cmd:"" help:"Print the version, the commit and the store's format version."`
}

const description = `2048 as a chat bot for Discord and Telegram.

With no command, it serves the platforms that have a token, or with no token a chat page on this machine.`

// console is the terminal of one run of the program.
type console struct {
	in       io.Reader
	out, err io.Writer
}

// The exit statuses.
const (
	exitOK      = 0
	exitFailure = 1
	exitUsage   = 2
	// exitNeedsOperator tells a supervisor, such as systemd, not to restart the bot. It is EX_CONFIG in sysexits.h.
	exitNeedsOperator = 78
)

// needsOperator marks an error that a restart cannot fix.
type needsOperator struct{ error }

func (e needsOperator) Unwrap() error { return e.error }

// markStoreError marks the store's permanent errors as needsOperator. The others may go away by themselves: a lock,
// a full disk, a database that is down.
func markStoreError(err error) error {
	if errors.Is(err, store.ErrUnusable) || errors.Is(err, store.ErrDamaged) || errors.Is(err, fs.ErrPermission) {
		return needsOperator{err}
	}
	return err
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(run(ctx, os.Args[1:], os.Environ(), &console{in: os.Stdin, out: os.Stdout, err: os.Stderr}))
}

// run is the whole program. It returns the exit status.
func run(ctx context.Context, args, environ []string, con *console) int {
	var (
		cli      commandLine
		secrets  redact.Filter
		answered bool // true once kong has printed the help or the version
	)
	fail := func(status int, err error) int {
		fmt.Fprintln(con.err, "chat2048:", oneLine(secrets.Text(err.Error())))
		return status
	}
	parser, err := kong.New(&cli,
		kong.Name("chat2048"), kong.Description(description), kong.Vars{"version": versionLine()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Writers(con.out, con.err), kong.Exit(func(int) { answered = true }),
		kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(con),
		// Only a command that takes an *app reads the settings.
		kong.BindToProvider(func() (*app, error) { return newApp(cli.ConfigFile, environ, con, &secrets) }),
	)
	if err != nil {
		return fail(exitFailure, err)
	}
	if len(args) > 0 && args[0] == "help" {
		args = append([]string{"--help"}, args[1:]...)
	}
	for _, arg := range args {
		secrets.Add(redact.Passwords(arg)...)
	}
	command, err := parser.Parse(args)
	if answered {
		return exitOK
	}
	if err != nil {
		return fail(exitUsage, fmt.Errorf("%w (see chat2048 --help)", err))
	}
	err = command.Run()
	_, permanent := errors.AsType[needsOperator](err)
	switch serving := command.Command() == "serve" || command.Command() == "start"; {
	case err == nil:
		return exitOK
	case serving && permanent:
		status := fail(exitNeedsOperator, err)
		if cli.Serve.Hold {
			<-ctx.Done()
		}
		return status
	case ctx.Err() != nil && errors.Is(err, context.Cause(ctx)), errors.Is(err, context.Canceled):
		return fail(exitFailure, errors.New("interrupted"))
	default:
		return fail(exitFailure, err)
	}
}

// oneLine joins the lines of an error message.
func oneLine(text string) string {
	return strings.NewReplacer(":\n\t", ": ", "\n\t", "; ", "\n", "; ").Replace(strings.TrimSpace(text))
}
