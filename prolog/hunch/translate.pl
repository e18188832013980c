:- module(hunch_translate,
          [ translate_goal/4,           % +Goal, +Place, ?Conditions0, -Code
            owner/2,                    % ?Owner, ?Predicate
            translation_interrupted/0,
            forget_translations/0
          ]).

/** <module> Clauses, rewritten to collect the conditions under which they succeed

A traced predicate gets a number, its _owner_, and a translation in the module `hunch_translated` with three more
arguments, which context.pl explains. The user's clauses stay as they are. Plain goals are copied into the
translation and run at full speed.

While a body is translated, `env(Module, Place, Outside, Context)` has its module, its `place(Owner, File:Line)`,
a term with the rest of the clause, and the variable that holds the context.
*/

:- use_module(analysis).
:- use_module(builtins).
:- use_module(cuts).
:- use_module(meta).
:- use_module(totals, [only_counts/4]).
:- autoload(library(apply), [include/3]).
:- autoload(library(lists), [append/3, member/2]).
:- autoload(library(occurs), [sub_var/2]).

:- hunch_translated:use_module([context, control, leaves, meta, tabling, totals]).
:- set_module(hunch_translated:base(system)).

:- thread_local
    translation/5,                      % Name, Arity, Module, Owner, Policy
    unfinished/1,                       % Owner
    generated/2.                        % Name, Arity

%!  owner(+Owner:integer, -Predicate) is semidet.

owner(Owner, Module:Name/Arity) :-
    translation(Name, Arity, Module, Owner, _),
    !.

%!  translation_interrupted is semidet.
%
%   An exception, such as a time limit, has left a predicate without some of its clauses.

translation_interrupted :-
    unfinished(_),
    !.

%!  forget_translations is det.

forget_translations :-
    forall(retract(generated(Name, Arity)),
           ( functor(Head, Name, Arity), retractall(hunch_translated:Head) )),
    retractall(translation(_, _, _, _, _)),
    retractall(unfinished(_)).

%!  translate_goal(+Goal, +Place, ?Conditions0, -Code) is det.
%
%   Goal is `Module:Body`. All its variables count as visible from outside, and its cuts are local.

translate_goal(Module:Goal, Place, Conditions0, code(Context, Conditions, Translated)) :-
    opaque(Goal, env(Module, Place, Goal, Context), Conditions0, Conditions, Translated).

		 /*******************************
		 *           BODIES             *
		 *******************************/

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

replay(Term, Code, env(_, place(Owner, _), _, Context), In, Out, replayed(Owner, Variables, Code, Context, In, Out)) :-
    term_variables(Term, Variables).

beside(Term, env(Module, Place, Outside, Context), env(Module, Place, Term-Outside, Context)).

% Out is a fresh variable. It is unified with In, now, if the body adds no conditions.
body(Goal, Env, In, Out, Translated) :-
    (   \+ callable(Goal)
    ->  unknown_goal(Goal, Env, In, Out, Translated)
    ;   Env = env(hunch_choice, _, _, Context)
    ->  choice(Goal, Context, In, Out, Translated)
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

% Fails for a plain goal. A goal that reads no choice needs a single run of replay, which is lazy and keeps the order
% of effects, so for it every variable counts as exported.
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
choice(label(Id, Inputs, Label), Context, In, Out,
       ( choose(Context, Id, Inputs, Formulas),
         (   \+ replaying(Context)              % the innermost loop of grounding, so assume/4 is spelled out
         ->  Lookup, arg(Index, Formulas, Formula), Formula \== 1, ( Formula == 0 -> Out = In ; Out = [Formula|In] )
         ;   Lookup, arg(Index, Formulas, Formula), assume(Formula, Context, In, Out)
         )
       )) :-
    atom_concat(labels_, Id, Name),
    Lookup =.. [Name, Label, Index],
    (   generated(Name, 2)
    ->  true
    ;   once(hunch_choice:declared(Id, _, labels(_, Labels, _, _), _)),
        generate(Name, 2),
        forall(arg(Number, Labels, Each), ( Fact =.. [Name, Each, Number], store(Fact) ))
    ).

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
    (   Goal =.. [Name, Template, Inner, Result],
        memberchk(Name, [bagof, setof])
    ->  Call = hunch_meta:grouping(Name, Place, Context, Template, Module:Inner, Result)
    ;   translated_closures(Module, Goal, Place, Context, Call)
    ),
    (   memberchk(inspects, Traits),
        \+ ( Goal = aggregate_all(Total, _, _), Total == count )
    ->  term_variables(Goal, Variables),
        Translated = ( Call, row_free(Context, Variables) )
    ;   Translated = Call
    ).

		 /*******************************
		 *          PREDICATES          *
		 *******************************/

predicate_call(Predicate, Goal0, env(Module, _, _, Context), In, Out, Translated) :-
    qualified(Module, Goal0, Goal),
    translated_predicate(Predicate, Owner, Policy),
    Goal =.. [_|Arguments],
    closure(Owner, entry, Arguments, Closure),
    (   Policy == inline
    ->  add_arguments(Closure, [Context, In, Out], Translated)
    ;   Translated = subgoal(Policy, Owner, Closure, Context, In, Out)
    ).

closure(Owner, Part, Arguments, Closure) :-
    atomic_list_concat([Part, Owner], '_', Name),
    Closure =.. [Name|Arguments].

translated_predicate(Module:Name/Arity, Owner, Policy) :-
    (   translation(Name, Arity, Module, Owner, Policy)
    ->  true
    ;   Predicate = Module:Name/Arity,
        findall(Clause-Where, program_clause(Predicate, Clause, Where), Clauses),
        policy(Predicate, Clauses, Policy),
        predicate_property(translation(_, _, _, _, _), number_of_clauses(Count)),
        Owner is Count + 1,
        assertz(unfinished(Owner)),
        assertz(translation(Name, Arity, Module, Owner, Policy)),
        translate_predicate(Predicate, Owner, Clauses),
        retractall(unfinished(Owner))
    ).

policy(Module:Name/Arity, Clauses, Policy) :-
    functor(Head, Name, Arity),
    predicate_traits(Module:Name/Arity, Traits),
    (   predicate_property(Module:Head, tabled),
        \+ is_moded(Module:Head)
    ->  Policy = declared
    ;   memberchk(effect, Traits)
    ->  Policy = effect
    ;   ( may_loop(Module:Name/Arity) ; memberchk(unknown, Traits) )
    ->  Policy = loops
    ;   \+ negative_goal(Module:Head, _),
        forall(member((_ :- Body)-_, Clauses), only_chooses(Module, Body))
    ->  Policy = inline                         % a table would cost more than it saves
    ;   Policy = ends
    ).

is_moded(Module:Head) :-
    current_predicate(Module:'$table_mode'/3),
    \+ \+ ( Module:'$table_mode'(Head, Variant, _), Variant \== Head ).

only_chooses(Module, Body) :-
    (   ( Body == true ; subsumes_term(hunch_choice:_, Body) )
    ->  true
    ;   subsumes_term((_, _), Body),
        Body = (First, Rest),
        goal_traits(Module, First, Traits),
        \+ is_traced(Traits),
        only_chooses(Module, Rest)
    ).

% `entry_N` is what callers see. Where it has work of its own to do, the clauses are `clauses_N`, which take the cuts.
translate_predicate(Module:Name/Arity, Owner, Clauses) :-
    functor(Head, Name, Arity),
    Head =.. [_|Arguments],
    predicate_traits(Module:Name/Arity, Traits),
    findall(Shape, ( member((_ :- Body)-_, Clauses), cut_shape(Module, Body, Shape), Shape \== harmless ), Shapes),
    ( Clauses = [_-Where|_] -> true ; Where = unknown:0 ),
    Env = env(Module, place(Owner, Where), Head, Context),
    generated_head(Owner, entry, Arguments, [Context, In, Out], Entry),
    (   mentions_rows(Clauses)
    ->  store((Entry :- row_free(Context, '$slot'(0)), fail))
    ;   true
    ),
    (   is_moded(Module:Head)
    ->  Call = ( unrepeatable(Inner), moded_table(Module:Head, Inner) ),
        replay(Head, code(Inner, _, Call), Env, In, Out, Replayed),
        store((Entry :- Replayed))
    ;   Shapes == [],
        \+ memberchk(stateful, Traits),
        \+ negative_goal(Module:Head, _)
    ->  forall(member(Clause, Clauses), translate_clause(Clause, Module, Owner, entry))
    ;   generated_head(Owner, clauses, [Cuts|Arguments], [Inner, Start, End], Call),
        Positive0 = ( duplicate_term(cuts([]), Cuts), Call ),
        (   ( memberchk(tangled, Shapes) ; memberchk(stateful, Traits) )
        ->  Start = [],
            replay(Head, code(Inner, End, Positive0), Env, In, Middle, Positive)
        ;   Inner-Start-End = Context-In-Middle,
            Positive = Positive0
        ),
        ( negative_goal(Module:Head, Negative) -> Guard = (\+ Negative) ; Guard = true ),
        branch(Guard, Env, Middle, Out, Last),
        store((Entry :- Positive, Last)),
        forall(member(Clause, Clauses), translate_clause(Clause, Module, Owner, clauses))
    ).

translate_clause((Head :- Body)-Where, Module, Owner, Part) :-
    Env = env(Module, place(Owner, Where), Head, Context),
    Head =.. [_|Arguments],
    (   Part == entry
    ->  generated_head(Owner, entry, Arguments, [Context, In, Out], Stored),
        branch(Body, Env, In, Out, Translated)
    ;   generated_head(Owner, clauses, [Cuts|Arguments], [Context, In, Out], Stored),
        Translated = ( uncut(Cuts, In, Start), Rest ),
        cut_shape(Module, Body, Shape),
        clause_body(Shape, Body, Cuts, Env, Start, Out, Rest)
    ),
    store((Stored :- Translated)).

clause_body(split(Before, After), _, Cuts, Env, In, Out, (Commit, Rest)) :-
    !,
    beside(After, Env, EnvBefore),
    beside(Before, Env, EnvAfter),
    (   condition(Before, EnvBefore, In, Branch, Formula, Test)
    ->  arg(4, Env, Context),
        Commit = ( Test, Branch == then,
                   ( Formula == 0 -> ! ; note_cut(Cuts, Formula) ),
                   assume(Formula, Context, In, Middle)
                 )
    ;   body((Before, !), EnvBefore, In, Middle, Commit)
    ),
    branch(call(After), EnvAfter, Middle, Out, Rest).
clause_body(_, Body, _, Env, In, Out, Translated) :-
    branch(Body, Env, In, Out, Translated).

generated_head(Owner, Part, Arguments, Extra, Head) :-
    append(Arguments, Extra, All),
    closure(Owner, Part, All, Head),
    functor(Head, Name, Arity),
    (   generated(Name, Arity)
    ->  true
    ;   generate(Name, Arity)
    ).

generate(Name, Arity) :-
    thread_local(hunch_translated:Name/Arity),
    assertz(generated(Name, Arity)).

% The optimiser rejects arithmetic that can only raise an error, which must instead be raised if it is reached.
store(Clause) :-
    current_prolog_flag(optimise, Old),
    (   setup_call_cleanup(set_prolog_flag(optimise, true),
                           catch(assertz(hunch_translated:Clause), error(_, _), fail),
                           set_prolog_flag(optimise, Old))
    ->  true
    ;   assertz(hunch_translated:Clause)
    ).
