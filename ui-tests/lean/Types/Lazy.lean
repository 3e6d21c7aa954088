/-! A type that looks like plain data, and holds a thunk in a computed field. -/

inductive Doc where
  | text (s : String)
  | cat (a b : Doc)
with
  @[computed_field] width : Doc → Thunk Nat
  | .text s => Thunk.mk fun _ => s.length
  | .cat a b => Thunk.mk fun _ => a.width.get + b.width.get

def wrap (s : String) : Doc := .text s

def widthOf (doc : Doc) : Nat := doc.width.get
