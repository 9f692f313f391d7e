package command

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"leastgrant.example/leastgrant/core"
	"leastgrant.example/leastgrant/core/agent"
	"leastgrant.example/leastgrant/core/config"
)

func initCommand() *cli.Command {
	return &cli.Command{
		Name: "init", Category: setUp, Usage: "grant routine work, and guard each agent on this machine",
		Description: "Writes config.json, grants the default bundles in every project, and installs the hook into each agent that it finds. " +
			"Running it again keeps your settings.",
		UsageText: "leastgrant init\nleastgrant init --yes --all-bundles",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "ask nothing"},
			&cli.BoolFlag{Name: "all-bundles", Usage: "grant every bundle, not only the default ones"},
			&cli.BoolFlag{Name: "confine", Usage: "let local code that cannot be read run confined, without asking"},
			failClosedFlag(),
		},
		Action: does(0, initialise),
	}
}

func initialise(in *invocation) error {
	present := in.presentAgents()
	if !in.flags.Bool("yes") {
		if !in.Interactive() || in.json {
			return usagef("init has no terminal to ask you on").try("to take the defaults, run:", "init", "--yes")
		}
		in.Gap()
		if yes, err := in.Confirm("Grant routine work, and install the hook into each agent on this machine?"); !yes {
			return err
		}
	}
	if err := in.writeFirstConfig(); err != nil {
		return err
	}
	changes := in.installInto(present, agent.Place{Home: in.machine.Home})
	file, bundles := config.Path(in.machine.StateDir), config.Load(in.machine.StateDir, "", "").Bundles
	if in.json {
		return errors.Join(in.JSON(map[string]any{"config": file, "bundles": orEmpty(bundles), "agents": changes}), failure(changes))
	}

	in.config()
	in.Gap()
	in.Done("%s grants %s", in.short(file), strings.Join(bundles, ", "))
	in.showInstalls(changes)
	in.Gap()
	if len(present) == 0 {
		in.Say("Found no agent on this machine, so no hook was installed.")
		in.Hint("once you have one, run:", "install")
	} else {
		in.Hint("to see how a command would be judged, run:", "check", "git push --force")
	}
	return failure(changes)
}

func (in *invocation) writeFirstConfig() error {
	dir := in.machine.StateDir
	if err := config.Create(dir); err != nil {
		return err
	}
	if in.flags.Bool("all-bundles") {
		if err := config.GrantBundles(dir, "", bundleNames()...); err != nil {
			return err
		}
	}
	if in.flags.Bool("confine") {
		return config.Set(dir, []byte("true"), "confine")
	}
	return nil
}

func bundleNames() (names []string) {
	for _, bundle := range core.Bundles() {
		names = append(names, bundle.Name)
	}
	return names
}
