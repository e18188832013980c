:- module(hunch_translate,
          [ translate_goal/4,           % +Goal, +Place, ?Conditions0, -Code
            branch/5,                   % +Body, +Env, ?In, ?Out, -Translated
            condition/6,                % +Body, +Env, ?In, ?Branch, ?Formula, -Translated
            replay/6,                   % +Term, +Code, +Env, ?In, ?Out, -Translated
            beside/3                    % +Term, +Env0, -Env
          ]).

/** <module> Clause bodies, rewritten to collect the conditions under which they succeed

Plain goals are copied into the translation and run at full speed. context.pl explains what translated code carries.

While a body is translated, `env(Module, Place, Outside, Context)` has its module, its `place(Owner, File:Line)`,
a term with the rest of the clause, and the variable that holds the context. `In` and `Out` are the variables for the
conditions before and after it.
*/

:- use_module(analysis).
:- use_module(builtins).
:- use_module(choice, [readings_expected/0]).
:- use_module(cuts).
:- use_module(meta).
:- use_module(procedures, [label_lookup/4, predicate_call/6]).
:- use_module(totals, [only_counts/4]).
:- autoload('gabl/ctc', [lookup_first/3]).
:- autoload(library(apply), [include/3]).
:- autoload(library(occurs), [sub_var/2]).

%!  translate_goal(+Goal, +Place, ?Conditions0, -Code) is det.
%
%   Goal is `Module:Body`. All its variables count as visible from outside, and its cuts are local.

translate_goal(Module:Goal, Place, Conditions0, code(Context, Conditions, Translated)) :-
    opaque(Goal, env(Module, Place, Goal, Context), Conditions0, Conditions, Translated).

% A body whose cuts end at its border. The result must be called through call/1.
opaque(Body, Env, In, Out, Translated) :-
    arg(1, Env, Module),
    cut_shape(Module, Body, Shape),
    (   Shape == harmless
    ->  body(Body, Env, In, Out, Translated)
    ;   Shape = split(Before, After)
    ->  body((Before -> call(After) ; fail), Env, In, Out, Translated)
    ;   inner_code(body(Body), Env, Code),
        replay(Body, Code, Env, In, Out, Translated)
    ).

inner_code(Translator, env(Module, Place, Outside, _), code(Context, Out, Translated)) :-
    call(Translator, env(Module, Place, Outside, Context), [], Out, Translated).

%!  replay(+Term, +Code, +Env, ?In, ?Out, -Translated) is det.
%
%   Translated replays Code for the bindings of Term.

replay(Term, Code, env(_, place(Owner, _), _, Context), In, Out, replayed(Owner, Variables, Code, Context, In, Out)) :-
    term_variables(Term, Variables).

%!  beside(+Term, +Env0, -Env) is det.
%
%   Env is for a part of a body that stands beside Term.

beside(Term, env(Module, Place, Outside, Context), env(Module, Place, Term-Outside, Context)).

% Out is a fresh variable. It is unified with In, now, if the body adds no conditions.
body(Goal, Env, In, Out, Translated) :-
    (   \+ callable(Goal)
    ->  unknown_goal(Goal, Env, In, Out, Translated)
    ;   Env = env(hunch_choice, _, _, Context)
    ->  choice(Goal, Context, In, Out, Translated)
    ;   readings_expected,
        arg(1, Env, Module),
        lookup_first(Module, Goal, Reordered)
    ->  body(Reordered, Env, In, Out, Translated)
    ;   construct(Goal, Env, In, Out, Construct)
    ->  Translated = Construct
    ;   arg(1, Env, Module),
        classify(Module, Goal, Class),
        (   Class = library(_),
            rewrite(Goal, Simpler)
        ->  body(Simpler, Env, In, Out, Translated)
        ;   goal_traits(Module, Goal, Traits),
            (   is_traced(Traits)
            ->  traced(Class, Goal, Traits, Env, In, Out, Translated)
            ;   Out = In,
                plain(Goal, Traits, Env, Translated)
            )
        )
    ).

construct(!, _, In, In, !).
construct((Collect, Later), Env, In, Out, Translated) :-
    arg(3, Env, Outside),
    only_counts(Collect, Later, Outside, Counting),
    arg(1, Env, Module),
    goal_traits(Module, Collect, Traits),
    memberchk(uncertain, Traits),
    body(Counting, Env, In, Out, Translated).
construct((A, B), Env, In, Out, (TA, TB)) :-
    beside(B, Env, EnvA),
    beside(A, Env, EnvB),
    body(A, EnvA, In, Middle, TA),
    body(B, EnvB, Middle, Out, TB).
construct((Left ; Else), Env, In, Out, Translated) :-
    (   nonvar(Left),
        Left = (If -> Then)
    ->  if_then_else(If, Then, Else, Env, In, Out, Translated)
    ;   nonvar(Left),
        Left = (If *-> Then)
    ->  soft_cut(If, Then, Else, Env, In, Out, Translated)
    ;   Translated = ((true, TLeft) ; TElse),
        branch(Left, Env, In, Out, TLeft),
        branch(Else, Env, In, Out, TElse)
    ).
construct('|'(A, B), Env, In, Out, Translated) :-
    body((A ; B), Env, In, Out, Translated).
construct((If -> Then), Env, In, Out, Translated) :-
    if_then_else(If, Then, fail, Env, In, Out, Translated).
construct((If *-> Then), Env, In, Out, Translated) :-
    body((call(If), Then), Env, In, Out, Translated).
construct(\+ Goal, env(Module, Place, _, Context), In, Out, Translated) :-
    if_then_else(Goal, fail, true, env(Module, Place, [], Context), In, Out, Translated).
construct(call(Goal), Env, In, Out, Translated) :-
    opaque(Goal, Env, In, Out, Inner),
    (   has_cut(Goal)
    ->  Translated = call(Inner)
    ;   Translated = Inner
    ).
construct(Module:Goal, Env, In, Out, Translated) :-
    Env = env(_, Place, Outside, Context),
    (   atom(Module)
    ->  body(Goal, env(Module, Place, Outside, Context), In, Out, Translated)
    ;   unknown_goal(Module:Goal, Env, In, Out, Translated)
    ).

%!  branch(+Body, +Env, ?In, ?Out, -Translated) is det.
%
%   Out may be shared with other branches, as it is bound only when Translated runs.

branch(Goal, Env, In, Out, (Translated, Out = Last)) :-
    body(Goal, Env, In, Last, Translated).

if_then_else(If, Then, Else, Env, In, Out, Translated) :-
    beside(Then, Env, EnvIf),
    beside(If, Env, EnvThen),
    branch(Then, EnvThen, Middle, Out, TThen),
    branch(Else, Env, Middle, Out, TElse),
    (   condition(If, EnvIf, In, Branch, Formula, Test)
    ->  arg(4, Env, Context),
        Translated = ( Test, assume(Formula, Context, In, Middle), ( Branch == then -> TThen ; TElse ) )
    ;   body(If, EnvIf, In, _, TIf),
        Middle = In,
        Translated = ( TIf -> TThen ; TElse )
    ).

soft_cut(If, Then, Else, Env, In, Out, Translated) :-
    arg(1, Env, Module),
    goal_traits(Module, If, Traits),
    (   is_traced(Traits)
    ->  body((call(If), Then ; \+ If, Else), Env, In, Out, Translated)
    ;   body(If, Env, In, _, TIf),
        beside(If, Env, EnvThen),
        branch(Then, EnvThen, In, Out, TThen),
        branch(Else, Env, In, Out, TElse),
        Translated = ( TIf *-> TThen ; TElse )
    ).

%!  condition(+Body, +Env, ?In, ?Branch, ?Formula, -Translated) is semidet.
%
%   Translated calls first/7. Fails for a plain goal. A goal that reads no choice needs a single run of replay, which
%   is lazy and keeps the order of effects, so for it every variable counts as exported.

condition(Goal, Env, In, Branch, Formula, first(Owner, Exported, Code, Context, In, Branch, Formula)) :-
    Env = env(Module, place(Owner, _), Outside, Context),
    goal_traits(Module, Goal, Traits),
    is_traced(Traits),
    term_variables(Goal, Variables),
    (   memberchk(uncertain, Traits)
    ->  include(occurs_in(Outside), Variables, Exported)
    ;   memberchk(effect, Traits)
    ->  Exported = [_|Variables]
    ;   Exported = Variables
    ),
    inner_code(opaque(Goal), Env, Code).

occurs_in(Term, Variable) :-
    sub_var(Variable, Term).

choice(outcome(Id, Variables, Index), Context, In, Out,
       ( choose(Context, Id, Variables, Formulas), arg(Index, Formulas, Formula), assume(Formula, Context, In, Out) )).
choice(listed(Module:Head), Context, In, Out,
       ( clause(Module:Head, Body), ( Body = hunch_choice:Choice -> Chosen ; Body == true -> Out = In ; Solved ) )) :-
    Choice = outcome(_, _, _),
    choice(Choice, Context, In, Out, Chosen),
    Solved = solve(place(0, query:0), Module, Body, Context, In, Out).          % a rule that was asserted meanwhile
choice(sequence(Id, Inputs, Word), Context, In, Out, hunch_choice:read_as(Context, Id, Inputs, Word, In, Out)).
choice(label(Id, Inputs, Label), Context, In, Out,
       ( choose(Context, Id, Inputs, Formulas),
         (   \+ replaying(Context)              % the innermost loop of grounding, so assume/4 is spelled out
         ->  Lookup, arg(Index, Formulas, Formula), Formula \== 1, ( Formula == 0 -> Out = In ; Out = [Formula|In] )
         ;   Lookup, arg(Index, Formulas, Formula), assume(Formula, Context, In, Out)
         )
       )) :-
    label_lookup(Id, Label, Index, Lookup).

unknown_goal(Goal, env(Module, Place, _, Context), In, Out, solve(Place, Module, Goal, Context, In, Out)).

plain(Goal, Traits, env(Module, _, _, Context), Translated) :-
    (   '$get_predicate_attribute'(system:Goal, iso, 1),
        \+ predicate_property(system:Goal, transparent)
    ->  Call = Goal                             % unqualified, so that arithmetic is compiled
    ;   Call = Module:Goal
    ),
    (   memberchk(volatile, Traits)
    ->  Translated = ( unrepeatable(Context), Call )
    ;   memberchk(inspects, Traits)
    ->  term_variables(Goal, Variables),
        Translated = ( row_free(Context, Variables), Call, row_free(Context, Variables) )
    ;   Translated = Call
    ).

traced(undefined, Goal, _, env(Module, place(_, File:Line), _, _), In, In, throw(error(Formal, file(File, Line, -1, 0)))) :-
    functor(Goal, Name, Arity),
    (   Module == user
    ->  Formal = existence_error(procedure, Name/Arity)
    ;   Formal = existence_error(procedure, Module:Name/Arity)
    ).
traced(user(Predicate), Goal, _, Env, In, Out, Translated) :-
    predicate_call(Predicate, Goal, Env, In, Out, Translated).
traced(library(Home), Goal, Traits, Env, In, Out, Translated) :-
    Env = env(Module, place(_, Where), _, Context),
    functor(Goal, Name, Arity),
    builtin_traits(Home, Goal, Own),
    (   Own == [effect]
    ->  Out = In,
        Translated = ( effect(Context, In, Name/Arity, Where), Module:Goal )
    ;   memberchk(Name, [call, apply, phrase, >>, /])
    ->  unknown_goal(Goal, Env, In, Out, Translated)
    ;   is_unfolded(Home),
        memberchk(uncertain, Traits)
    ->  predicate_call(Home:Name/Arity, Goal, Env, In, Out, Translated)
    ;   meta_call(Goal, Own, Env, In, Out, Translated)
    ).

meta_call(catch(Goal, Ball, Recovery), _, Env, In, Out, attempted(Owner, Goal-Ball-Recovery, Code, Replay, Context, In, Out)) :-
    !,
    Env = env(_, place(Owner, _), _, Context),
    beside(Ball-Recovery, Env, GoalEnv),
    inner_code(opaque(Goal), GoalEnv, Code),
    inner_code(native(catch(Goal, Ball, ( hunch_control:pass_signal(Ball), Recovery )), []), Env, Replay).
meta_call(Goal, Traits, Env, In, Out, Translated) :-
    inner_code(native(Goal, Traits), Env, Replay),
    replay(Goal, Replay, Env, In, Out, Replayed),
    (   Goal = aggregate_all(Total, Inner, Result),
        nonvar(Total),
        ( Total = count, Summand = 1 ; Total = sum(Summand) )
    ->  Env = env(_, place(Owner, _), _, Context),
        beside(Summand, Env, InnerEnv),
        inner_code(opaque(Inner), InnerEnv, Code),
        Translated = (   totals(Owner, Summand, Code, Context, Totals)
                     ->  lists:member(Result-Formula, Totals),
                         assume(Formula, Context, In, Out)
                     ;   Replayed
                     )
    ;   Translated = Replayed
    ).

% A meta-predicate as replay runs it.
native(Goal, Traits, env(Module, Place, _, Context), In, In, Translated) :-
    functor(Goal, Name, _),
    ( memberchk(Name, [findall, bagof, setof, aggregate, aggregate_all]) -> Demand = all ; Demand = some ),
    translated_closures(Module, Goal, Place, Inner, Wrapped),
    Call = ( with_demand(Context, Demand, Inner), Wrapped ),
    (   memberchk(inspects, Traits),
        \+ ( Goal = aggregate_all(Total, _, _), Total == count )
    ->  term_variables(Goal, Variables),
        Translated = ( Call, row_free(Context, Variables) )
    ;   Translated = Call
    ).
