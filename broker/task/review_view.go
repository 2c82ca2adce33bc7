package task

// ReviewView says who must agree to a call that `policy.reviews` covers. Only they can answer, and never the
// task's user. A yes allows that exact call once, so a review offers no scopes.
type ReviewView struct {
	// Needs has one entry for each rule that covers the call. All must be met.
	Needs []NeedView `json:"needs"`
	// Agreed names all who have said yes, in the order that they did.
	Agreed []string `json:"agreed"`
}

// NeedView is what one rule asks for: Count different people, each among People or in one of Groups.
type NeedView struct {
	// People leaves out those who may not review this task. Groups are those of the sign-in provider.
	People []string `json:"people"`
	Groups []string `json:"groups"`
	Count  int      `json:"count"`
	// Agreed names those whose yes counts towards this rule.
	Agreed []string `json:"agreed"`
}
