:- use_module(library(pldoc), []).
:- use_module(library(pldoc/doc_modes), [compile_clause/2]).
:- use_module(library(pldoc/doc_process), [parse_comment/3]).
:- use_module(library(prolog_xref), [xref_public_list/3]).

%!  compile_library is det.
%
%   Makes a quick load file beside each source file in the folder that the command line names. The build runs this.

compile_library :-
    current_prolog_flag(argv, Arguments),
    last(Arguments, Folder),
    forall(directory_member(Folder, Stale, [recursive(true), extensions([qlf])]), delete_file(Stale)),
    asserta(user:file_search_path(library, Folder)),
    keep_public_comments(Folder),
    set_prolog_flag(qcompile, auto),
    use_module(library(hunch), []),
    forall(( directory_member(Folder, File, [recursive(true), extensions([pl])]), file_name_extension(Base, _, File) ),
           ( use_module(Base, []), ensure_compiled(Base) )).

% reexport/1,2 makes no quick load file.
ensure_compiled(Base) :-
    file_name_extension(Base, qlf, File),
    (   exists_file(File)
    ->  true
    ;   qcompile(Base, [imports([])])
    ).

% help/1 can read comments from the source, but then misses most of a file whose header it has seen before. So those of
% the public predicates are compiled in. The others would only slow down loading.
keep_public_comments(Folder) :-
    working_directory(_, Folder),                       % where xref looks for what is reexported
    absolute_file_name('hunch.pl', Main),
    xref_public_list(Main, Main, [exports(Exports)]),
    wrap_predicate(prolog:comment_hook(Comments, Position, Clause), hunch, _,
                   user:keep_comments(Folder, [overview/0|Exports], Comments, Position, Clause)).

keep_comments(Folder, Exports, Comments, Position, Clause) :-
    subsumes_term((_ :- _), Clause),
    Clause = (Head :- _),
    functor(Head, Name, Arity),
    memberchk(Name/Arity, Exports),
    prolog_load_context(file, File),
    atom_concat(Folder, Slashed, File),
    atom_concat(/, Relative, Slashed),                  % the pack can be moved
    forall(( member(Start-Comment, Comments),
             Start @< Position,
             stream_position_data(line_count, Start, Line),
             setup_call_cleanup('$push_input_context'(pldoc),       % parsing would move the place of the clause
                                parse_comment(Comment, File:Line, Parts),
                                '$pop_input_context'),
             member(Part, Parts),
             stored_as(Part, Relative:Line, Fact)
           ),
           compile_clause(Fact, File:Line)).

stored_as(mode(Head, Determinism), _, '$mode'(Head, Determinism)).
stored_as(predicate(_:Indicator, Summary, Text), Where, '$pldoc'(Indicator, Where, Summary, Text)).
stored_as(link(Indicator, _:First), _, '$pldoc_link'(Indicator, First)).
