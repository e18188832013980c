%!  compile_library is det.
%
%   Makes a quick load file beside each source file in the folder that the command line names. The build runs this.

compile_library :-
    current_prolog_flag(argv, Arguments),
    last(Arguments, Folder),
    forall(directory_member(Folder, Stale, [recursive(true), extensions([qlf])]), delete_file(Stale)),
    asserta(user:file_search_path(library, Folder)),
    set_prolog_flag(qcompile, auto),
    use_module(library(hunch), []),
    forall(( directory_member(Folder, File, [recursive(true), extensions([pl])]), file_name_extension(Base, _, File) ),
           use_module(Base, [])).
