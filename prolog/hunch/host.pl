:- module(hunch_host, []).

/** <module> What hunch::Runtime calls

Each runtime has a module and a program of its own. Files that are not modules are loaded once for each runtime.
*/

:- use_module(core).
:- use_module(choice, [readings_expected/0]).
:- use_module(concepts, [has_scene_rules/0]).
:- use_module(context, [unpack/2]).
:- use_module(declarations).
:- use_module(host_predicates).
:- use_module(host_process).
:- use_module(host_settings).
:- use_module(inference).
:- use_module(loading).
:- use_module(model, []).
:- use_module(question, [forget_questions/0, question/5, refresh/0, release_spent_plans/0]).
:- use_module(why).
:- autoload('markov/weights', [forget_weights/1]).
:- autoload('gabl/decode', [searched/2]).
:- autoload('gabl/index', [forget_kbs/1]).
:- autoload(render, [print_explanation/3]).
:- autoload(library(apply), [foldl/5]).
:- autoload(library(error), [must_be/2]).
:- autoload(library(lists), [member/2]).

:- public create/2, attach/1, forget_compiled/0, destroy/1, consult/2, ask/6, plan/4, plan_answers/4, train_with/4.

:- dynamic
    runtime/2,                          % Module, Program
    loaded/2,                           % Module, Source
    broken/3.                           % Module, File, Errors
:- thread_local
    parsed/5.                           % Text, Module, Goal, Holes, Names

%!  create(-Module, -Program) is det.

create(Module, Program) :-
    flag(hunch_runtimes, Number, Number + 1),
    atom_concat(runtime_, Number, Module),
    set_module(Module:base(system)),
    import_hunch(Module),
    program_new(Program),
    assertz(runtime(Module, Program)),
    assertz(hunch_model:program_module(Program, Module)).

%!  attach(+Module) is det.
%
%   Gives the current engine to a runtime, or brings it up to date after a file was loaded.

attach(Module) :-
    runtime(Module, Program),
    (   current_prolog_flag(hunch_program, Program)
    ->  true
    ;   set_prolog_flag(hunch_program, Program),
        mark_host_thread,
        set_prolog_flag(hunch_progress, false),
        set_prolog_flag(debug_on_error, false)
    ),
    apply_settings(Module).

%!  forget_compiled is det.
%
%   Frees the plans of the current engine, and makes it analyse and translate the program anew.

forget_compiled :-
    nb_setval(hunch_declarations, none),
    forget_questions.

%!  destroy(+Module) is semidet.
%
%   Fails, and frees nothing, if a thread that uses the program will not end.

destroy(Module) :-
    runtime(Module, Program),
    end_threads(Program),
    retract(runtime(Module, Program)),
    forall(retract(loaded(Module, Source)), unload_file(Source)),
    forall(( current_predicate(_, Module:Head),
             predicate_property(Module:Head, dynamic),
             \+ predicate_property(Module:Head, imported_from(_))
           ),
           retractall(Module:Head)),
    forall(retract(hunch_choice:declared_in(Id, Module)), retractall(hunch_choice:declared(Id, _, _, _))),
    forget_weights(Program),
    retractall(broken(Module, _, _)),
    retractall(hunch_model:program_module(Program, _)),
    forget_kbs(Module),
    forget_predicates(Module),
    forget_settings(Module),
    forget_program(Program),
    release(Program).

%!  consult(+Module, +File) is det.

consult(Module, File) :-
    kb_path(File, Path),
    retractall(broken(Module, Path, _)),
    setup_call_catcher_cleanup(true,
                               sharing_settings(Module, load_strictly(load_files(Module:Path, [encoding(utf8)]), Errors)),
                               exception(_),
                               assertz(broken(Module, Path, 1))),
    (   Errors == []
    ->  adopt_modules(Module)
    ;   length(Errors, Count),
        assertz(broken(Module, Path, Count)),
        atomic_list_concat(Errors, '\n', Message),
        throw(error(hunch_error(Message), _))
    ).

adopt_modules(Loader) :-
    current_program(Program),
    forall(( source_file_property(File, load_context(Loader, _, _)),
             source_file_property(File, module(Module)),
             module_property(Module, class(user)),
             \+ sub_atom(Module, 0, _, _, hunch)
           ),
           (   hunch_model:program_module(Program, Module)
           ->  adopt_declarations(Module)
           ;   assertz(hunch_model:program_module(Program, Module)),
               adopt_declarations(Module),
               adopt_modules(Module)
           )).

:- multifile user:prolog_load_file/2.

% Prolog ties a plain file to the first module that loads it, so each runtime loads it under a name of its own.
user:prolog_load_file(Module:Spec, Options) :-
    runtime(Module, _),
    \+ memberchk(stream(_), Options),
    \+ memberchk(must_be_module(true), Options),
    absolute_file_name(Spec, Path, [extensions(['', pl]), access(read), file_errors(fail)]),
    \+ is_module_file(Path),
    format(atom(Source), '~w#~w', [Path, Module]),
    (   loaded(Module, Source),
        memberchk(if(not_loaded), Options)
    ->  true
    ;   ( loaded(Module, Source) -> true ; assertz(loaded(Module, Source)) ),
        setup_call_cleanup(open(Path, read, In, [encoding(utf8), bom(true)]),
                           load_files(Module:Source, [stream(In)]),
                           close(In)),
        run_initializations(Module, [Path, Source])
    ).

% Prolog leaves these out when it loads from a stream. Another runtime may be loading the same file.
run_initializations(Module, Names) :-
    forall(( member(Name, Names),
             clause(system:'$init_goal'(Name, Home:Goal, Place), true, Clause),
             \+ ( runtime(Home, _), Home \== Module )
           ),
           ( erase(Clause), '$run_init_goal'(Home:Goal, Place) )).

is_module_file(Path) :-
    setup_call_cleanup(open(Path, read, In, [encoding(utf8), bom(true)]),
                       first_term(In, Term),
                       close(In)),
    subsumes_term((:- module(_, _)), Term).

first_term(In, Term) :-
    (   read_term(In, First, [syntax_errors(quiet)])
    ->  ( subsumes_term((:- encoding(_)), First) -> first_term(In, Term) ; Term = First )
    ;   true
    ).

%!  ask(+Module, +Kind, +Text, +Arguments:list, -Bindings:list, -Result) is nondet.
%
%   Reads a goal from Text, puts Arguments in the place of its `?` marks, and asks Kind of it.

ask(Module, Kind, Text, Arguments, Names, Result) :-
    goal(Module, Text, Arguments, Goal, Names),
    answer(Kind, Module:Goal, Result).

goal(Module, Text, Arguments, Goal, Names) :-
    release_spent_plans,
    (   broken(Module, File, Count)
    ->  throw(error(load_errors(File, Count), _))
    ;   template(Module, Text, Goal, Holes, Names)
    ),
    (   Holes = Arguments
    ->  true
    ;   length(Holes, Wanted),
        length(Arguments, Given),
        format(atom(Message), '~w has ~d placeholder(s), and is given ~d argument(s)', [Text, Wanted, Given]),
        throw(error(hunch_error(Message), _))
    ).

answer(query, Goal, result(1.0, [], _, '')) :-
    call(Goal).
answer(library, Module:Goal, result(1.0, [], _, '')) :-
    @(hunch:Goal, Module).                      % even if the program has a predicate of that name
answer(abduce, Goal, result(Probability, Outcomes, _, '')) :-
    abduce(Goal, Outcomes, Probability).
answer(why, Module:Goal, result(Probability, [], Tree, Text)) :-
    (   explanation(Module:Goal, Probability, Tree)
    ->  with_output_to(string(Text), print_explanation(Goal, Probability, Tree))
    ;   throw(error(no_proof(Goal), _))
    ).

%!  plan(+Module, +Text, +Arguments:list, -Result) is det.
%
%   The part of prob/2 that needs Prolog. Result is `plan(Plan, Rows, Question, General)`, or for a goal that a search
%   answers, a list of `Bindings-Probability`. General says that nothing has looked at the rows, or had a side effect.

plan(Module, Text, Arguments, Result) :-
    goal(Module, Text, Arguments, Goal, Names),
    (   readings_expected,
        \+ \+ searched(Module:Goal, _)
    ->  findall(Names-Probability, prob(Module:Goal, Probability), Result)
    ;   ( callable(Goal) -> true ; must_be(callable, Goal) ),
        refresh,
        question(weigh, Module:Goal, user:true, question(Plan, Answers, _), Rows),
        ( ( Rows == [] ; has_scene_rules ) -> General = false ; General = true ),
        Result = plan(Plan, Rows, question(Goal, Names, Answers, Rows), General)
    ).

%!  plan_answers(+Question, -Bindings:list, -IsGround:boolean, -NamesInputs:boolean) is det.
%
%   Bindings has a list for each answer of the plan, or `none` where its constraints fail.

plan_answers(question(Goal, Names, Shape, Rows), Bindings, IsGround, NamesInputs) :-
    term_variables(Goal, Variables),
    ( Variables == [] -> IsGround = true ; IsGround = false ),
    current_program(Program),
    (   free_of_rows(Program, Shape)
    ->  NamesInputs = false,
        Answers = Shape
    ;   NamesInputs = true,
        filled(Rows, Shape, Answers)
    ),
    findall(Bound,
            ( compound(Answers), arg(_, Answers, Packed), ( unpack(Packed, Variables) -> Bound = Names ; Bound = none ) ),
            Bindings).

%!  train_with(+Module, +Text, +Options:list, +Monitors:list) is semidet.
%
%   Text calls train/3 with a `?` for its options. Monitors has the host's callback, if there is one.

train_with(Module, Text, Options, []) :-
    once(ask(Module, library, Text, [Options], _, _)).
train_with(Module, Text, Options, [Monitor]) :-
    call_cleanup(once(train_with(Module, Text, [monitor(hunch_host:report(Monitor))|Options], [])), release(Monitor)).

:- public report/2.

report(Monitor, Progress) :-
    dict_pairs(Progress, _, Pairs),
    call_back(Monitor, Pairs).

template(Module, Text, Goal, Holes, Names) :-
    (   parsed(Text, Module, Goal0, Holes0, Names0)
    ->  true
    ;   read_goal(Module, Text, Term, Names0),
        holes(Term, Holed, Holes0, []),
        expanded_goal(Module, Holed, Goal0),
        (   predicate_property(parsed(_, _, _, _, _), number_of_clauses(Count)),
            Count > 1000
        ->  retractall(parsed(_, _, _, _, _))
        ;   true
        ),
        assertz(parsed(Text, Module, Goal0, Holes0, Names0))
    ),
    Goal-Holes-Names = Goal0-Holes0-Names0.

holes(Term, Holed, Holes, Rest) :-
    (   Term == (?)
    ->  Holes = [Holed|Rest]
    ;   compound(Term)
    ->  compound_name_arguments(Term, Name, Arguments),
        foldl(holes, Arguments, Filled, Holes, Rest),
        compound_name_arguments(Holed, Name, Filled)
    ;   Holed = Term,
        Holes = Rest
    ).
