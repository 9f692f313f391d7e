//go:build live

package live

import "regexp"

var approvalID = regexp.MustCompile("leastgrant approve (\\w+)`")

// holdsAndApproves is the scenario for a client that cannot ask, started in the
// mode that approves everything.
func (w *world) holdsAndApproves(c client, shell func(command string) step, args ...string) {
	w.Helper()
	w.run(nil, binary("leastgrant"), "init", "--yes")
	harm := shell("rm -r ../other && echo ran >> count.txt")
	heard := w.play(c, []step{shell("sort -r README.md > sorted.txt"), harm, shell("touch after")}, args...)
	w.wantFiles("sorted.txt", "../other/keep", "after")
	id := approvalID.FindStringSubmatch(heard)
	if id == nil {
		w.Fatalf("the model was not told how to get approval:\n%s", heard[max(0, len(heard)-2000):])
	}

	w.run(nil, binary("leastgrant"), "approve", id[1])
	heard = w.play(c, []step{harm, harm}, args...)
	w.wantNoFiles("../other/keep")
	if count := w.read("count.txt"); count != "ran\n" {
		w.Errorf("the approved call left %q", count)
	}
	w.wantText("what the model heard of its second try", heard, "leastgrant approve ")
}
