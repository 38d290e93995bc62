package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/shardgen/shardgen/internal/format/bytesize"
	"github.com/shardgen/shardgen/runtime/layout"
)

// wrongCall adds a command's usage to an error in its arguments or flags.
func wrongCall(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nUsage: %s\nRun \"%s --help\" for examples", err, cmd.UseLine(), cmd.CommandPath())
}

// wrongFlag is wrongCall for an error in the flags, which may be a negative key that was taken for one.
func wrongFlag(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if ok && strings.ContainsAny(unknown.GetSpecifiedName(), "0123456789") && unknown.GetSpecifiedShortnames() != "" {
		err = fmt.Errorf("%w; for an argument that starts with a minus sign, put the flags first and then --", err)
	}
	return wrongCall(cmd, err)
}

// takes accepts exactly the named arguments.
func takes(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < len(names):
			return wrongCall(cmd, fmt.Errorf("missing %s", names[len(args)]))
		case len(args) > len(names):
			return wrongCall(cmd, fmt.Errorf("unexpected argument %q", args[len(names)]))
		}
		return nil
	}
}

// needs refuses a call that has none of some flags, before any server is reached.
func needs(flags ...string) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		if !slices.ContainsFunc(flags, cmd.Flags().Changed) {
			return wrongCall(cmd, fmt.Errorf("missing --%s", strings.Join(flags, " or --")))
		}
		return nil
	}
}

// count is a flag for a positive number, which may be written 4_000_000 or 4,000,000.
type count struct{ value *int64 }

func (c count) Type() string { return "N" }

func (c count) String() string { return strconv.FormatInt(*c.value, 10) }

func (c count) Set(text string) (err error) {
	digits := strings.NewReplacer("_", "", ",", "").Replace(text)
	*c.value, err = strconv.ParseInt(digits, 10, 64)
	if err != nil || *c.value < 1 {
		return errors.New("want a whole number above 0, such as 4_000_000")
	}
	return nil
}

// size is a flag for a number of bytes, which may be written 2GiB.
type size struct{ count }

func (size) Type() string { return "SIZE" }

func (s size) Set(text string) error {
	if bytes, ok := bytesize.Parse(text); ok {
		*s.value = bytes
		return nil
	}
	if s.count.Set(text) != nil {
		return errors.New("want a number of bytes, or one with the unit KiB, MiB or GiB, such as 512MiB")
	}
	return nil
}

// interval is a flag for a positive duration.
type interval struct{ value *time.Duration }

func (interval) Type() string { return "TIME" }

func (i interval) String() string {
	if *i.value == 0 {
		return "" // Help then shows no default.
	}
	return i.value.String()
}

func (i interval) Set(text string) (err error) {
	*i.value, err = time.ParseDuration(text)
	if err != nil || *i.value <= 0 {
		return errors.New("want a time above 0 with the unit s, m or h, such as 5m")
	}
	return nil
}

// storageName is a flag for the name of a storage.
type storageName struct{ value *string }

var storageNames = []string{string(layout.Buckets), string(layout.Hashes)}

func (s storageName) Type() string { return "NAME" }

func (s storageName) String() string { return *s.value }

func (s storageName) Set(text string) error {
	if !slices.Contains(storageNames, text) {
		return errors.New("want " + strings.Join(storageNames, " or "))
	}
	*s.value = text
	return nil
}
