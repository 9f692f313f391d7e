package hook

import (
	"testing"
	"time"
)

func TestTheClassifierEndsBeforeTheAgentStopsWaiting(t *testing.T) {
	if last := classifierPatience + grace; last >= TimeoutSeconds*time.Second {
		t.Errorf("an answer can take %v, and the hook is registered with %d seconds", last, TimeoutSeconds)
	}
}
