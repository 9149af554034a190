# Each folder adds its files, and the id of each adit_ID_method that it defines.
methods = []
subdir('common')
subdir('classifier')

# In the order in which they are offered.
subdir('som')
subdir('discriminant')
subdir('kmeans')
subdir('mlp')
subdir('bicluster')
subdir('pca')
subdir('explore')
subdir('predict')
subdir('explain')

calls = []
foreach id : methods
  calls += 'X(@0@)'.format(id)
endforeach
configure_file(output: 'registered.h', configuration: {'ADIT_EACH_METHOD(X)': ' '.join(calls)})
engine_sources += files('registry.c')
