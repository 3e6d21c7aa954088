/-! A server's rules: loaded once, and asked about many times. -/

structure Rule where
  folder : String
  roles : List String
  allow : Bool

structure Request where
  path : String
  role : String

/-- The first rule that matches decides. -/
def permits (rules : List Rule) (request : Request) : Bool :=
  let matching := rules.filter fun rule => request.path.startsWith rule.folder && rule.roles.contains request.role
  matching.head?.any (·.allow)

/-- The same work at any size. -/
def allowsFirst (rules : List Rule) : Bool := rules.head?.any (·.allow)

structure Policy where
  rules : List Rule

def Policy.permits (policy : Policy) (request : Request) : Bool := _root_.permits policy.rules request
