package agent_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"leastgrant.example/leastgrant/core/agent"
)

// An adapter says where its agent's settings are and what belongs in them.
// Installing and uninstalling follow from that.
func ExampleAgent_Install() {
	acme := &agent.Agent{Name: "acme", Title: "Acme", Binary: "leastgrant-acme", Hooks: agent.Hooks{
		Files: func(place agent.Place) []string { return []string{filepath.Join(place.Home, ".acme", "hooks.json")} },
		Entries: func(setup agent.Setup) []agent.Entry {
			return []agent.Entry{{Event: "before_tool", JSON: `{"command": ` + agent.Quote(agent.CommandLine(setup.Program)) + `}`}}
		},
		Shell: agent.PlatformShell(),
	}}
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(home) }()
	setup := agent.Setup{Place: agent.Place{Home: home}, Program: filepath.Join(home, "bin", acme.Binary)}

	for range 2 {
		change, err := acme.Install(setup)
		fmt.Println(change.Changed, err)
	}
	registered, err := acme.Registered(setup.Place)
	fmt.Println(registered[0].Event, registered[0].Program == setup.Program, err)
	// Output:
	// true <nil>
	// false <nil>
	// before_tool true <nil>
}
