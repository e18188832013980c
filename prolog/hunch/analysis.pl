:- module(hunch_analysis,
          [ goal_traits/3,              % +Module, @Goal, -Traits
            is_traced/1,                % +Traits
            classify/3,                 % +Module, +Goal, -Class
            predicate_traits/2,         % +Predicate, -Traits
            may_loop/1,                 % +Predicate
            program_clause/3,           % +Predicate, -Clause, -Where
            grounding_clause/3,         % +Predicate, -Clause, -Where
            negative_goal/2,            % +Module:Head, -Negative
            mentions_rows/1,            % @Term
            watch/1,                    % +Module:Head
            program_changed/0,
            forget_analysis/0
          ]).

/** <module> Which goals grounding has to follow

A predicate is `Module:Name/Arity`. The traits of a goal are an ordered set that says what it can reach:

  | uncertain | a choice, or an unknown goal |
  | cyclic    | recursion that may come back to the same call, or a tabled predicate |
  | effect    | a side effect |
  | unknown   | a goal that is not known until it runs |
  | stateful  | a destructive assignment that backtracking or a local scope undoes |
  | volatile  | state outside the clauses, so that answers can't be cached |
  | inspects  | code that could tell one row of a data set from another |

A goal with one of the first three is _traced_: translate.pl rewrites it. Any other runs as plain Prolog. The results
belong to one thread, and hold until program_changed/0.
*/

:- use_module(core).
:- use_module(builtins).
:- use_module(choice_tables, [is_table_of_choices/1]).
:- use_module(syntax, [negative_head/2]).
:- autoload(library(apply), [foldl/4, maplist/2, maplist/3]).
:- autoload(library(lists), [append/2, member/2]).
:- autoload(library(occurs), [sub_var/2]).

:- thread_local
    traits/4,                           % Name, Arity, Module, Traits
    loops/3,                            % Name, Arity, Module
    found/5,                            % Name, Arity, Module, Vertex, Items: reached, but without traits yet
    watched/4,                          % Name, Arity, Module, Stamp
    watched_module/2.                   % Module, Generation

%!  is_traced(+Traits) is semidet.

is_traced(Traits) :-
    member(Trait, [uncertain, cyclic, effect]),
    memberchk(Trait, Traits),
    !.

%!  classify(+Module, +Goal, -Class) is det.
%
%   Class is user(Predicate), library(DefiningModule), foreign or undefined.

classify(Module, Goal, Class) :-
    (   '$get_predicate_attribute'(system:Goal, iso, 1)
    ->  Class = library(system)
    ;   ignore(predicate_property(Module:Goal, defined)),       % which autoloads it
        watch(Module:Goal),
        is_defined(Module:Goal)
    ->  predicate_property(Module:Goal, implementation_module(Home)),
        (   is_library(Home),
            \+ ( Module == Home, is_unfolded(Home) )
        ->  Class = library(Home)
        ;   predicate_property(Home:Goal, foreign)
        ->  Class = foreign
        ;   functor(Goal, Name, Arity),
            Class = user(Home:Name/Arity)
        )
    ;   Class = undefined
    ).

is_library(Module) :-
    (   sealed(Module, true)
    ->  true
    ;   \+ ( module_property(Module, class(Class)), memberchk(Class, [user, test, temporary]) )
    ).

%!  goal_traits(+Module, @Goal, -Traits) is det.

goal_traits(Module, Goal, Traits) :-
    findall(Item, goal_item(Module, Goal, Item), Items),
    maplist(item_traits, Items, Sets),
    union_of(Sets, Traits).

union_of(Sets, Union) :-
    append(Sets, All),
    sort(All, Union).

item_traits(trait(Trait), [Trait]).
item_traits(calls(Predicate, _), Traits) :-
    predicate_traits(Predicate, Traits).

%!  goal_item(+Module, @Goal, -Item) is nondet.
%
%   Item is trait(Trait), or calls(Predicate, Goal) for a predicate of the user's.

goal_item(Module, Goal, Item) :-
    (   \+ callable(Goal)
    ->  var(Goal),
        unknown_item(Item)
    ;   Goal = Other:Inner
    ->  (   atom(Other),
            Other \== hunch_choice
        ->  goal_item(Other, Inner, Item)
        ;   Other == hunch_choice
        ->  Item = trait(uncertain)
        ;   unknown_item(Item)
        )
    ;   ( Goal = (A, B) ; Goal = (A ; B) ; Goal = (A -> B) ; Goal = (A *-> B) ; Goal = '|'(A, B) )
    ->  ( goal_item(Module, A, Item) ; goal_item(Module, B, Item) )
    ;   classify(Module, Goal, Class),
        class_item(Class, Module, Goal, Item)
    ).

unknown_item(trait(uncertain)).
unknown_item(trait(unknown)).

class_item(undefined, _, _, trait(uncertain)).
class_item(foreign, _, _, trait(volatile)).
class_item(user(Predicate), _, Goal, calls(Predicate, Goal)).
class_item(library(Home), Module, Goal, Item) :-
    (   ( Goal = (\+ Inner) ; Goal = call(Inner) ; rewrite(Goal, Inner) )
    ->  goal_item(Module, Inner, Item)
    ;   lambda(Goal, _/Parameters>>Body, Arguments)
    ->  length(Parameters, Bound),
        length(Arguments, Given),
        closure_item(Module, Body, max(0, Given - Bound), Item)
    ;   builtin_traits(Home, Goal, Traits),
        member(Trait, Traits),
        Item = trait(Trait)
    ;   \+ sealed(Home, Goal),
        predicate_property(Module:Goal, meta_predicate(Modes)),
        arg(Index, Modes, Mode),
        arg(Index, Goal, Argument),
        argument_item(Mode, Module, Argument, Item)
    ).

argument_item(Extra, Module, Closure, Item) :-
    integer(Extra),
    closure_item(Module, Closure, Extra, Item).
argument_item(^, Module, Goal, Item) :-
    (   nonvar(Goal),
        Goal = _^Inner
    ->  argument_item(^, Module, Inner, Item)
    ;   goal_item(Module, Goal, Item)
    ).
argument_item(//, Module, Body, Item) :-
    (   rewrite(phrase(Body, _, _), Goal)
    ->  goal_item(Module, Goal, Item)
    ;   unknown_item(Item)
    ).

closure_item(Module, Closure, Extra, Item) :-
    Count is Extra,
    length(Arguments, Count),
    (   add_arguments(Closure, Arguments, Goal)
    ->  goal_item(Module, Goal, Item)
    ;   unknown_item(Item)
    ).

%!  program_clause(+Predicate, -Clause, -Where) is nondet.
%
%   Clause is `Head :- Body`. Single sided unification is spelled out, and so is its error when no rule matches.

program_clause(Module:Name/Arity, (Head :- Body), Where) :-
    functor(Head, Name, Arity),
    (   predicate_property(Module:Head, ssu)
    ->  (   rule(Module:Head, Rule, Reference),
            single_sided(Rule, Head, Body),
            clause_place(Reference, Where)
        ;   Body = throw(error(existence_error(matching_rule, Module:Head), _)),
            Where = unknown:0
        )
    ;   clause(Module:Head, Body, Reference),
        clause_place(Reference, Where)
    ).

%!  grounding_clause(+Predicate, -Clause, -Where) is nondet.
%
%   As program_clause/3, but a table of probabilistic facts is one clause that looks them up. Most goals read few.

grounding_clause(Module:Name/Arity, Clause, Where) :-
    functor(Head, Name, Arity),
    (   is_table_of_choices(Module:Head),
        nth_clause(Module:Head, 1, Reference)
    ->  Clause = (Head :- hunch_choice:listed(Module:Head)),
        clause_place(Reference, Where)
    ;   program_clause(Module:Name/Arity, Clause, Where)
    ).

single_sided((Left => Right), Head, (subsumes_term(Pattern, Head), Pattern = Head, Guard, !, Right)) :-
    (   Left = (Qualified, Guard)
    ->  true
    ;   Qualified = Left,
        Guard = true
    ),
    strip_module(Qualified, _, Pattern).

clause_place(Reference, Where) :-
    (   clause_property(Reference, file(File)),
        clause_property(Reference, line_count(Line))
    ->  Where = File:Line
    ;   Where = asserted:0
    ).

%!  negative_goal(+Goal:pair, -Negative) is semidet.
%
%   Goal is `Module:Head`, and its predicate has clauses with negated heads.

negative_goal(Module:Head, Negative) :-
    negative_head(Head, Negative),
    watch(Module:Negative),
    is_defined(Module:Negative).

%!  mentions_rows(@Term) is semidet.

mentions_rows(Term) :-
    current_program(Program),
    \+ free_of_rows(Program, Term).

%!  predicate_traits(+Predicate, -Traits) is det.

predicate_traits(Module:Name/Arity, Traits) :-
    (   traits(Name, Arity, Module, Known)
    ->  Traits = Known
    ;   call_cleanup(analyse(Module:Name/Arity), retractall(found(_, _, _, _, _))),
        once(traits(Name, Arity, Module, Traits))
    ).

%!  may_loop(+Predicate) is semidet.
%
%   A call of Predicate may, as far as its clauses show, lead to a variant of itself.

may_loop(Module:Name/Arity) :-
    predicate_traits(Module:Name/Arity, _),
    loops(Name, Arity, Module).

analyse(Predicate) :-
    discover(Predicate, 0, Count),
    findall(From-To, ( found(_, _, _, From, Items), member(calls(M:N/A), Items), found(N, A, M, To, _) ), Arcs),
    strong_components(Count, Arcs, Components),
    forall(member(Component, Components), conclude(Component)).

discover(Module:Name/Arity, Count0, Count) :-
    (   ( traits(Name, Arity, Module, _) ; found(Name, Arity, Module, _, _) )
    ->  Count = Count0
    ;   functor(Head, Name, Arity),
        watch(Module:Head),
        findall(Item, predicate_item(Module:Head, Item), All),
        sort(All, Items),
        assertz(found(Name, Arity, Module, Count0, Items)),
        Next is Count0 + 1,
        findall(Callee, member(calls(Callee), Items), Callees),
        foldl(discover, Callees, Next, Count)
    ).

predicate_item(Module:Head, Item) :-
    functor(Head, Name, Arity),
    (   predicate_property(Module:Head, number_of_rules(0)),
        predicate_property(Module:Head, number_of_clauses(Count)),
        ( predicate_property(Module:Head, dynamic) -> Count > 40 ; Count > 1000 )       % each change reads it again
    ->  Item = trait(inspects)          % checking each call is cheaper than reading a large table of facts
    ;   grounding_clause(Module:Name/Arity, (Pattern :- Body), _),
        (   mentions_rows(Pattern-Body),
            Item = trait(inspects)
        ;   Body \== true,
            goal_item(Module, Body, Found),
            ( Found = calls(Callee, _) -> Item = calls(Callee) ; Item = Found )
        )
    ).
predicate_item(Goal, trait(cyclic)) :-
    predicate_property(Goal, tabled).
predicate_item(Module:Head, calls(Module:Name/Arity)) :-
    negative_goal(Module:Head, Negative),
    functor(Negative, Name, Arity).

conclude(Vertices) :-
    findall(M:N/A, ( member(Vertex, Vertices), found(N, A, M, Vertex, _) ), Members),
    findall(Item, ( member(Vertex, Vertices), found(_, _, _, Vertex, Items), member(Item, Items) ), All),
    (   (   Members = [Only]
        ->  memberchk(calls(Only), All),
            \+ always_progresses(Only)
        ;   true
        )
    ->  forall(member(M:N/A, Members), assertz(loops(N, A, M))),
        Own = [cyclic]
    ;   Own = []
    ),
    findall(Traits, ( member(Item, All), known_traits(Item, Traits) ), Sets),
    union_of([Own|Sets], Union),
    forall(member(M:N/A, Members), assertz(traits(N, A, M, Union))).

known_traits(trait(Trait), [Trait]).
known_traits(calls(Module:Name/Arity), Traits) :-
    traits(Name, Arity, Module, Traits).

% Every recursive call moves one and the same argument the same way, so no call can repeat an earlier one.
always_progresses(Module:Name/Arity) :-
    Predicate = Module:Name/Arity,
    findall(Head-Call-Body,
            ( program_clause(Predicate, (Head :- Body), _), goal_item(Module, Body, calls(Predicate, Call)) ),
            Recursions),
    between(1, Arity, Index),
    member(Direction, [shrinks, grows, counts_down, counts_up]),
    forall(member(Head-Call-Body, Recursions),
           ( arg(Index, Head, Before), arg(Index, Call, After), moves(Direction, Before, After, Body) )),
    !.

moves(shrinks, Before, After, Body) :-
    var(After),
    (   compound(Before)
    ->  Whole = Before
    ;   Body = (Variable = Whole, _),
        Variable == Before,
        compound(Whole)
    ),
    sub_var(After, Whole).
moves(grows, Before, After, _) :-
    var(Before),
    compound(After),
    sub_var(Before, After).
moves(counts_down, Before, After, Body) :-
    computed(Body, After, Expression),
    ( Expression = Start - Step ; Expression = Start + Negative, number(Negative), Step is -Negative ),
    Start == Before, number(Step), Step > 0.
moves(counts_up, Before, After, Body) :-
    computed(Body, After, Start + Step),
    Start == Before, number(Step), Step > 0.

computed(Body, Variable, Expression) :-
    nonvar(Body),
    (   Body = (Result is Value)
    ->  Result == Variable,
        nonvar(Value),
        Expression = Value
    ;   ( Body = (A, B) ; Body = (A ; B) ; Body = (A -> B) )
    ->  ( computed(A, Variable, Expression) ; computed(B, Variable, Expression) )
    ).

%!  watch(+Goal:pair) is det.
%
%   Makes program_changed/0 notice any change to what `Module:Head` refers to, even if that is nothing yet.

watch(Module:Head) :-
    functor(Head, Name, Arity),
    (   watched(Name, Arity, Module, _)
    ->  true
    ;   stamp(Module:Name/Arity, Stamp),
        assertz(watched(Name, Arity, Module, Stamp)),
        forall(( (   default_module(Module, Source)
                 ;   Stamp \== undefined,
                     predicate_property(Module:Head, imported_from(Source))
                 ),
                 Source \== system,
                 \+ watched_module(Source, _)
               ),
               assertz(watched_module(Source, unchecked)))
    ).

stamp(Module:Name/Arity, Stamp) :-
    functor(Head, Name, Arity),
    (   \+ is_defined(Module:Head)
    ->  Stamp = undefined
    ;   predicate_property(Module:Head, last_modified_generation(Generation))
    ->  Stamp = Generation
    ;   Stamp = foreign
    ).

% Asked of an unknown name, predicate_property/2 reads the index of the whole library, which takes 10 ms.
is_defined(Module:Head) :-
    functor(Head, Name, Arity),
    current_predicate(Module:Name/Arity),
    predicate_property(Module:Head, defined).

%!  program_changed is semidet.

program_changed :-
    watched_module(Source, Generation),
    \+ '$module_property'(Source, last_modified_generation(Generation)),
    !,
    findall(watched_module(Each, Now),
            ( watched_module(Each, _), module_property(Each, last_modified_generation(Now)) ),
            Checked),
    (   watched(Name, Arity, Module, Stamp),
        \+ stamp(Module:Name/Arity, Stamp)
    ->  true
    ;   retractall(watched_module(_, _)),
        maplist(assertz, Checked),
        fail
    ).

%!  forget_analysis is det.

forget_analysis :-
    forall(( traits(Name, Arity, Module, _), functor(Head, Name, Arity), predicate_property(Module:Head, tabled) ),
           abolish_table_subgoals(Module:Head)),
    retractall(traits(_, _, _, _)),
    retractall(loops(_, _, _)),
    retractall(watched(_, _, _, _)),
    retractall(watched_module(_, _)).
